// The console and a card's host forbid eval, and report each try. Zod makes one with its first schema, so this comes first.
import { config } from "zod";

config({ jitless: true });
