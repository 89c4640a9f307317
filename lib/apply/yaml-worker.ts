import { parentPort, workerData } from "node:worker_threads";
import { toYaml } from "./to-yaml";

parentPort?.postMessage(toYaml(workerData));
