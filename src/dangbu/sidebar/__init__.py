"""The VS Code sidebar: the process that holds its logic, the extension that shows it, and its installer."""
