// Things that are large: a list of 15 MB, and records whose description has as many kilobytes as their id has thousands.
import { createServer } from "node:http";
import { times } from "@/bench/support/bench";
import { thing } from "@/bench/support/things";

const LIST = Buffer.from(JSON.stringify(times(15_000, (id) => ({ ...thing(id), description: "x".repeat(850) }))));

createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const id = Number(request.url?.split("/")[2]);
  const body = id ? JSON.stringify({ ...thing(id), description: "x".repeat(id - (id % 1_000)) }) : LIST;
  response.writeHead(200, { "content-type": "application/json", "content-length": body.length }).end(body);
}).listen(Number(process.argv[2]), "127.0.0.1");
