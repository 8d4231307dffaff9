from curator.cli.main import main

main(prog_name="curator")
