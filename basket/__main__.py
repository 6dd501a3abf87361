from basket.cli import main

raise SystemExit(main())
