import sys

from sabatier.cli.main import main

sys.exit(main())
