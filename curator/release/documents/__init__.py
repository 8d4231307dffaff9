"""What people read in a release: the datasheet, the dataset card, the credits and the citation."""
