import { generateKeyPairSync } from "node:crypto";
import Provider from "oidc-provider";
import { listen } from "@/tests/support/listen";

export const CLIENT = { client_id: "countersign", client_secret: "the secret: of the client" };

/** A real OpenID provider on loopback. Its sign-in page has a link for each of `people`, by subject. */
export async function startIdentityProvider(redirectUri: string, people: Record<string, object>) {
  const server = await listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", server.url);
    if (!pathname.startsWith("/interaction/")) return provider.callback()(request, response);
    const accountId = searchParams.get("as");
    if (!accountId) {
      const links = [...Object.keys(people), "nobody"].map((name) => `<p><a href="?as=${name}">${name}</a></p>`);
      return response.writeHead(200, { "content-type": "text/html" }).end(links.join(""));
    }
    if (accountId === "nobody") return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  const provider = new Provider(server.url, {
    clients: [{ ...CLIENT, redirect_uris: [redirectUri] }],
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["the key of the provider's cookies"] },
    claims: { email: ["email", "email_verified"], profile: ["groups"] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
    renderError(context, { error }) {
      context.body = error;
    },
  });
  return server;
}
