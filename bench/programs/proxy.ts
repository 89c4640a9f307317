// The least that can stand between a client and an App: it checks nothing, parses nothing and logs nothing.
import { createServer } from "node:http";
import { Pool } from "undici";

const [port, origin = ""] = process.argv.slice(2);
const app = new Pool(origin);

createServer({ keepAliveTimeout: 600_000 }, async (request, response) => {
  const { statusCode, body } = await app.request({ method: "GET", path: request.url ?? "/" });
  const text = await body.text();
  response.writeHead(statusCode, { "content-type": "application/json", "content-length": Buffer.byteLength(text) });
  response.end(text);
}).listen(Number(port), "127.0.0.1");
