"""The referee's host in a browser, where it runs in a worker under Pyodide. static/ has the JavaScript half."""
