import { createServer } from "node:http";
import { thingsApp } from "@/bench/support/things";

createServer({ keepAliveTimeout: 600_000 }, thingsApp()).listen(Number(process.argv[2]), "127.0.0.1");
