from rollkeeper.cli.main import main

main()
