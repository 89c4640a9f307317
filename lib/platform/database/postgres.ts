import pg from "pg";
import { certificateFault } from "@/lib/platform/certificates";
import { StartupError } from "@/lib/platform/startup-error";

const CONNECT_MS = 5_000;

type Place = { schema: string; isPooled: boolean };

function cannotConnect(error: unknown): StartupError {
  const { message, code = "" } = error as NodeJS.ErrnoException;
  const cure =
    certificateFault(code, "Add sslrootcert=FILE to DATABASE_URL, with that authority's certificate.") ??
    "Check DATABASE_URL and that it runs.";
  return new StartupError(`Cannot connect to PostgreSQL: ${message || code}. ${cure}`);
}

/** Where the tables belong, and whether a pooler stands in between. */
async function survey(client: pg.Client, wanted: string | null): Promise<Place> {
  const { rows } = await client.query(
    `SELECT current_schema() AS usual, pg_backend_pid() AS pid, current_user AS role,
       (SELECT nspname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE pg_class.oid = to_regclass('"AuditHead"')) AS used`,
  );
  const [{ usual, pid, role, used }] = rows;
  // A pooler makes up the process id that it gives its clients.
  const isPooled = pid !== (client as unknown as { processID: number }).processID;
  // Version 0.1.0 ignored `schema`, and its tables must still be found.
  const schema = used ?? wanted ?? usual;
  if (schema === null)
    throw new StartupError(
      "No schema of this user's search_path exists. Create one, or add schema=NAME to DATABASE_URL.",
    );
  if (schema === usual || used) return { schema, isPooled };
  const name = pg.escapeIdentifier(schema);
  if (isPooled) {
    const cure = `Run ALTER ROLE ${pg.escapeIdentifier(role)} SET search_path = ${name}, and have the pooler reconnect.`;
    throw new StartupError(`Behind a pooler, DATABASE_URL cannot choose the schema ${name}. ${cure}`);
  }
  const { rowCount } = await client.query("SELECT FROM pg_namespace WHERE nspname = $1", [schema]);
  if (rowCount === 0) await client.query(`CREATE SCHEMA IF NOT EXISTS ${name}`);
  return { schema, isPooled };
}

async function findPlace(url: string): Promise<Place> {
  let client: pg.Client | undefined;
  try {
    client = new pg.Client({ connectionString: url, connectionTimeoutMillis: CONNECT_MS, query_timeout: CONNECT_MS });
    await client.on("error", () => {}).connect();
    return await survey(client, new URLSearchParams(url.split("?")[1]).get("schema") || null);
  } catch (error) {
    throw error instanceof StartupError ? error : cannotConnect(error);
  } finally {
    await client?.end();
  }
}

export async function openPostgres(url: string): Promise<Place & { pool: pg.Pool }> {
  const place = await findPlace(url);
  // As statements, since a pooler refuses start-up parameters that it does not know.
  const settings = [
    // Prisma's driver takes every time for UTC, so in any other zone leases and deadlines would be off by hours.
    "SET TIME ZONE 'UTC'",
    // Frees the locks of an instance that froze, or lost its network, inside a transaction.
    "SET idle_in_transaction_session_timeout = 15000",
    ...(place.isPooled ? [] : [`SET search_path = ${pg.escapeIdentifier(place.schema)}`]),
  ];
  const pool = new pg.Pool({
    connectionString: url,
    max: 20,
    connectionTimeoutMillis: CONNECT_MS,
    // A database that stops answering must give an error, not a hang.
    query_timeout: 60_000,
    keepAlive: true,
    onConnect: (client) => client.query(settings.join(";")),
  });
  return { pool, ...place };
}
