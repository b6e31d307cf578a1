"""Serves the form on the loopback, and runs the browser that the arguments name. See form.py."""
import http.server
import pathlib
import subprocess
import sys
import threading

from form import record


class Handler(http.server.SimpleHTTPRequestHandler):
    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments, directory=str(pathlib.Path(__file__).parent))

    def do_POST(self) -> None:
        record(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
threading.Thread(target=server.serve_forever, daemon=True).start()
sys.exit(subprocess.call([*sys.argv[1:], f"http://127.0.0.1:{server.server_port}/form.html"]))
