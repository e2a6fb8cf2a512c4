from cuspid.cli.app import main

main()
