from yahtzee_oracle.cli.main import main

raise SystemExit(main())
