import { Problem } from "@/lib/platform/errors";
import { StartupError } from "@/lib/platform/startup-error";

type DatabaseError = Error & {
  code?: string;
  meta?: { driverAdapterError?: DatabaseError };
  cause?: { originalCode?: string; kind?: string };
};

/** Prisma's and Node's codes, and PostgreSQL's classes, for a database that is gone, starting or full. */
const UNREACHABLE = /^(P100[1278]|P1017|P2024|P2028|P2037|E(CONN|PIPE|TIMEDOUT|NOTFOUND|HOST|NET|AI_)|08|53|57P|25P03)/;
/** For raw SQL, Prisma gives one code whatever went wrong, and the cause as a kind. */
const GONE = /^(DatabaseNotReachable|ConnectionClosed|SocketTimeout)$/;
/** The driver gives no code for these. */
const LOST = /Connection terminated|not queryable|timeout exceeded when trying to connect|Query read timeout/;
/** PostgreSQL's code, and the system's for a disk and for a quota. */
const DISK_FULL = /^(53100|ENOSPC|EDQUOT)$/;
const NUL_IN_TEXT = /^(22021|22P05)/;

function hasCode(error: unknown, pattern: RegExp): boolean {
  if (!(error instanceof Error)) return false;
  const { code, meta, cause } = error as DatabaseError;
  const inner = meta?.driverAdapterError?.cause ?? cause;
  return [code, inner?.originalCode, inner?.kind].some((each) => pattern.test(each ?? ""));
}

export function isUniqueViolation(error: unknown): boolean {
  return hasCode(error, /^(P2002|23505)/);
}

export function isDiskFull(error: unknown): boolean {
  return hasCode(error, DISK_FULL);
}

export function isUnreachable(error: unknown): boolean {
  return hasCode(error, UNREACHABLE) || hasCode(error, GONE) || (error instanceof Error && LOST.test(error.message));
}

/** What a command says of an error. `dataDir` is null on PostgreSQL. */
export function explainFullDisk(error: unknown, dataDir: string | null): unknown {
  if (!isDiskFull(error)) return error;
  return new StartupError(`The disk that holds ${dataDir ?? "the database"} is full. Make room on it, and try again.`);
}

/** What a caller is told of any error. */
export function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (isDiskFull(error)) {
    const detail = "The disk of the gateway's database is full. Try again once the operator has made room on it.";
    return new Problem("service_unavailable", detail, { cause: error, retryAfterSeconds: 30 });
  }
  if (isUnreachable(error)) {
    const detail = "The gateway cannot reach its database. Try again in a few seconds.";
    return new Problem("service_unavailable", detail, { cause: error, retryAfterSeconds: 2 });
  }
  if (hasCode(error, NUL_IN_TEXT)) {
    return new Problem("invalid_input", "The request holds the character U+0000, which cannot be stored. Remove it.");
  }
  const detail = "The gateway had an unexpected error. Give the operator this answer's X-Request-Id header.";
  return new Problem("internal_error", detail, { cause: error });
}
