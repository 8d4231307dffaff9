"""Language-identification baselines for a release. This package reads only the release and stands alone."""
