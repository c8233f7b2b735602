from anchorline.cli.main import main

main()
