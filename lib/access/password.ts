import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { RateLimiterPrisma, RateLimiterRes } from "rate-limiter-flexible";
import { z } from "zod";
import type { AccountRow } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import type { Platform } from "@/lib/platform/platform";

export const passwordSchema = z.string().max(1_000);
export const newPasswordSchema = passwordSchema.min(8, "Must have at least 8 characters.");

const COST = { N: 2 ** 15, r: 8, p: 3 };
const WINDOW_SECONDS = 15 * 60;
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

/**
 * The account, if this is its password. Failures are limited for each pair of account and address, so that a stranger
 * cannot easily lock a person out, and more widely for each of the two alone.
 */
export async function checkPassword(
  { database, config }: Platform,
  attempt: { email: string; password: string; address: string },
): Promise<AccountRow | null> {
  const allowance = (key: string, times: number): { key: string; limiter: RateLimiterPrisma } => ({
    key: sha256(key),
    limiter: new RateLimiterPrisma({
      storeClient: database.unsafe,
      tableName: "throttle",
      points: config.limits.password_attempts * times,
      duration: WINDOW_SECONDS,
      clearExpiredByTimeout: false,
    }),
  });
  const allowances = [
    allowance(`pair ${attempt.address} ${attempt.email}`, 1),
    allowance(`address ${attempt.address}`, WIDER),
    allowance(`account ${attempt.email}`, WIDER),
  ];
  try {
    for (const { limiter, key } of allowances) await limiter.consume(key);
  } catch (refusal) {
    if (!(refusal instanceof RateLimiterRes)) throw refusal;
    const retryAfterSeconds = Math.ceil(refusal.msBeforeNext / 1000);
    const detail = `Too many wrong passwords. Try again in ${Math.ceil(retryAfterSeconds / 60)} minutes.`;
    throw new Problem("rate_limited", detail, { retryAfterSeconds });
  }
  const account = await database.unsafe.account.findUnique({ where: { email: attempt.email } });
  if (!(await isPassword(attempt.password, account?.passwordHash ?? null))) return null;
  for (const { limiter, key } of allowances) await limiter.reward(key);
  return account;
}
