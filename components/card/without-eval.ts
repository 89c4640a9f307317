// A host forbids eval, and reports each try. Zod makes one with its first schema, so this is imported before any.
import { config } from "zod";

config({ jitless: true });
