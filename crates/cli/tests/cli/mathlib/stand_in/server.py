"""Serves its working folder on two loopback ports, with and without TLS, and prints the ports.

A request for /slow/... takes its time, and one for /broken/... fails. It also acts as a proxy for
itself. It stops when its standard input closes.
"""

import http.server
import ssl
import sys
import threading
import time
import urllib.parse


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.path = urllib.parse.urlsplit(self.path).path
        if self.path.startswith("/broken/"):
            self.send_error(503)
            return
        if self.path.startswith("/slow/"):
            time.sleep(int(sys.argv[1]))
            self.path = self.path.removeprefix("/slow")
        super().do_GET()


plain, secure = (http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2))
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain("certificate.pem", "key.pem")
secure.socket = context.wrap_socket(secure.socket, server_side=True)
for server in (plain, secure):
    threading.Thread(target=server.serve_forever, daemon=True).start()
print(plain.server_port, secure.server_port, flush=True)
sys.stdin.read()
