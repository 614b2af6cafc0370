"""Makes the fitted files in config/. The product never imports this package."""
