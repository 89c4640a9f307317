import { existsSync } from "node:fs";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { findSession, SESSION_SECONDS, signIn, signOut } from "@/lib/access/browser-sessions";
import { isSetUp } from "@/lib/access/tenants";
import { clientAddress } from "@/lib/http/node-server";
import { CLIENT_ADDRESS_HEADER, type ConsoleBridge, provideBridge } from "@/lib/platform/console-bridge";
import { cookieName } from "@/lib/platform/cookies";
import { asProblem } from "@/lib/platform/database/failures";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import type { Platform } from "@/lib/platform/platform";
import { StartupError } from "@/lib/platform/startup-error";

export interface Pages {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
}

function bridgeTo(platform: Platform): ConsoleBridge {
  const { publicUrl } = platform.config;
  return {
    publicUrl,
    session: {
      cookie: cookieName(publicUrl, "session"),
      key: platform.keyring.keyFor("session"),
      seconds: SESSION_SECONDS,
    },
    isSetUp: () => isSetUp(platform),
    signIn: (attempt) =>
      signIn(platform, attempt).then(
        (sid) => ({ sid }),
        (error) => {
          const { code, message, cause } = asProblem(error);
          platform.log.warn({ code, address: attempt.address, err: cause }, "A sign-in failed");
          return { error: message };
        },
      ),
    hasSession: async (sid) => (await findSession(platform, sid)) !== null,
    signOut: (sid) => signOut(platform, sid),
  };
}

/** Starts Next inside this process, for the console's pages and next-auth. */
export async function startPages(
  platform: Platform,
  httpServer: Server,
  options: { dev: boolean; host: string },
): Promise<Pages> {
  const { publicUrl, port, proxies } = platform.config;
  if (!options.dev && !existsSync(join(PACKAGE_ROOT, process.env.NEXT_DIST_DIR ?? ".next", "BUILD_ID"))) {
    throw new StartupError("The console has not been built. Run `npm run build` first.");
  }
  provideBridge(bridgeTo(platform));
  Object.assign(process.env, {
    NEXTAUTH_URL: publicUrl,
    NEXT_TELEMETRY_DISABLED: "1",
    NODE_ENV: options.dev ? "development" : "production",
  });
  // Loaded only now, because it reads those variables as it loads.
  const next: typeof import("next").default = createRequire(import.meta.url)("next");
  const app = next({ dev: options.dev, dir: PACKAGE_ROOT, hostname: options.host, port, httpServer });
  await app.prepare();
  const handle = app.getRequestHandler();
  return {
    handle(request, response) {
      request.headers[CLIENT_ADDRESS_HEADER] = clientAddress(request, proxies);
      return handle(request, response);
    },
    close: () => app.close(),
  };
}
