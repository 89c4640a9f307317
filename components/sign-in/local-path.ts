export { localPath } from "@/lib/access/local-path";
