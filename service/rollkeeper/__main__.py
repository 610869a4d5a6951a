from rollkeeper.clients.cli.main import main

main()
