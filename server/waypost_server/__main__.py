from waypost_server.main import main

main()
