// Tests start the command over a hundred times. From Node 22 on, only the first start need compile it.
import module from "node:module";

module.enableCompileCache?.();
