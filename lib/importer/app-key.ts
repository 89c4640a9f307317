import { RESERVED_APP_KEYS } from "@/lib/contract/compile/check-declarations";
import { asKey } from "./words";

/** The key of an App that was given none. */
export function appKeyOf(name: string): string {
  const key = asKey(name.toLowerCase(), "app").split("_").slice(0, 3).join("_").slice(0, 40);
  return RESERVED_APP_KEYS.includes(key) ? `${key}_app` : key;
}
