import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import { TLSSocket } from "node:tls";
import { onTestFinished } from "vitest";
import { tempDir } from "./repos.ts";

/**
 * A proxy to loopback ports, which wants the password `user:hunter`. It ends a tunnel's TLS itself, so a plain
 * stand-in has an https address that works through it, and in no other way.
 */
export async function startProxy() {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(tempDir(), name));
  const self = "req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...self.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  const ports = new Set<string>();
  const sockets = new Set<Socket>();
  const isKnown = ({ headers }) => headers["proxy-authorization"] === `Basic ${btoa("user:hunter")}`;

  const server = createServer((incoming, response) => {
    if (!isKnown(incoming)) return void response.writeHead(407, { "proxy-authenticate": "Basic" }).end();
    const { port, pathname, search } = new URL(incoming.url);
    const { method, headers } = incoming;
    ports.add(port);
    const onward = request({ host: "127.0.0.1", port, path: pathname + search, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward).on("error", () => response.destroy());
  });
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  server.on("connect", (incoming, socket) => {
    if (!isKnown(incoming))
      return void socket.end("HTTP/1.1 407 Who?\r\nProxy-Authenticate: Basic\r\nConnection: close\r\n\r\n");
    const { port } = new URL(`http://${incoming.url}`);
    ports.add(port);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const secure = new TLSSocket(socket, {
      isServer: true,
      key: readFileSync(key),
      cert: readFileSync(cert),
    });
    const onward = connect(Number(port), "127.0.0.1");
    for (const end of [secure, onward]) sockets.add(end.on("error", () => {}));
    secure.pipe(onward).pipe(secure);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return {
    address: `user:hunter@127.0.0.1:${server.address().port}`,
    trust: { NODE_EXTRA_CA_CERTS: cert, GIT_SSL_CAINFO: cert },
    reached: (url: string) => ports.has(new URL(url).port),
  };
}
