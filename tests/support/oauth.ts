import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

/** What a client keeps between its requests, for the official clients' `authProvider`. */
export function memoryProvider(redirectUrl: string, name = "Test client") {
  const kept = { client: undefined, tokens: undefined, discovery: undefined, verifier: "", consentUrl: "" };
  return {
    kept,
    redirectUrl,
    clientMetadata: { client_name: name, redirect_uris: [redirectUrl] },
    state: () => "the state & more",
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void Object.assign(kept, { client }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void Object.assign(kept, { tokens }),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void Object.assign(kept, { discovery }),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void Object.assign(kept, { verifier }),
    redirectToAuthorization: (url) => void Object.assign(kept, { consentUrl: url.href }),
  };
}

/** Connects the official client with no token. `consent` takes the consent page's address and gives the redirect's. */
export async function connectByOAuth(
  url: string,
  authProvider: ReturnType<typeof memoryProvider>,
  consent: (address: URL) => Promise<string>,
) {
  const newClient = () => new Client({ name: "tests", version: "1" }, { versionNegotiation: { mode: "auto" } });
  const newTransport = () => new StreamableHTTPClientTransport(new URL("/api/mcp", url), { authProvider });
  const first = newTransport();
  await newClient()
    .connect(first)
    .catch((error) => {
      if (!(error instanceof UnauthorizedError)) throw error;
    });
  await first.finishAuth(new URL(await consent(new URL(authProvider.kept.consentUrl))).searchParams);
  const client = newClient();
  await client.connect(newTransport());
  return client;
}
