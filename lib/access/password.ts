import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import type { AccountRow } from "@/lib/platform/database/rows";
import type { Platform } from "@/lib/platform/platform";
import { Allowance } from "./allowance";

export const passwordSchema = z.string().max(1_000);
export const newPasswordSchema = passwordSchema.min(8, "Must have at least 8 characters.");

const COST = { N: 2 ** 15, r: 8, p: 3 };
/** An account's and an address's allowance, as a multiple of the allowance for the two together. */
const WIDER = 10;

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const options = { ...cost, maxmem: 256 * cost.N * cost.r };
    scrypt(password.normalize("NFKC"), salt, 32, options, (error, key) => (error ? reject(error) : resolve(key)));
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  return ["scrypt", COST.N, COST.r, COST.p, salt, (await derive(password, salt, COST)).toString("base64url")].join("$");
}

async function isPassword(password: string, stored: string | null): Promise<boolean> {
  if (stored === null) {
    // As slow as a real check, so that timing does not tell which addresses have an account.
    await hashPassword(password);
    return false;
  }
  const [, N, r, p, salt = "", key = ""] = stored.split("$");
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, "base64url"));
}

type Attempt = { email: string; address: string };

/** Limited for each pair, so that a stranger cannot easily lock a person out, and more widely for each of the two. */
function allowancesFor(platform: Platform, { email, address }: Attempt): [Allowance, Allowance, Allowance] {
  const times = platform.config.limits.password_attempts;
  return [
    new Allowance(platform, `pair ${address} ${email}`, times),
    new Allowance(platform, `address ${address}`, times * WIDER),
    new Allowance(platform, `account ${email}`, times * WIDER),
  ];
}

/** The account, if this is its password. Only failures count against the limits. */
export async function checkPassword(
  platform: Platform,
  attempt: Attempt & { password: string },
): Promise<AccountRow | null> {
  const allowances = allowancesFor(platform, attempt);
  for (const allowance of allowances) await allowance.spend("Too many wrong passwords.");
  const account = await platform.database.unsafe.account.findUnique({ where: { email: attempt.email } });
  if (!(await isPassword(attempt.password, account?.passwordHash ?? null))) return null;
  for (const allowance of allowances) await allowance.refund();
  return account;
}

/** After a reset, the wrong guesses that led to it must not keep the person out. */
export async function forgetFailures(platform: Platform, attempt: Attempt): Promise<void> {
  const [pair, , account] = allowancesFor(platform, attempt);
  await pair.clear();
  await account.clear();
}
