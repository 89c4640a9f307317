import OAuth2Server from "@node-oauth/oauth2-server";
import { sealAccessToken } from "@/lib/access/access-token";
import { mintToken } from "@/lib/access/token";
import type { HttpRequest } from "@/lib/http/message";
import { originOf } from "@/lib/http/origin";
import type { Platform } from "@/lib/platform/platform";
import { isOwnResource } from "./authorization";
import { GRANT_TYPES } from "./clients";
import { findSecret, type Grant, saveRefreshToken, spendSecret } from "./grants";

type Models = OAuth2Server.AuthorizationCodeModel & OAuth2Server.RefreshTokenModel;
type Model = Omit<Models, "getAccessToken" | "saveAuthorizationCode">;

/** A code that comes again this soon is only refused. */
const CODE_GRACE_SECONDS = 30;

/** Storage for the library, which checks the protocol. What it calls the user is a grant here. */
function modelFor(platform: Platform): Model {
  const clientOf = (id: string): OAuth2Server.Client => ({ id, grants: GRANT_TYPES });
  const { limits } = platform.config;
  const accessMs = limits.oauth_access_seconds * 1000;
  return {
    // A client has no secret to check. Its id must be the one that the grant was made to.
    getClient: async (id) => clientOf(id),
    async getAuthorizationCode(authorizationCode) {
      const secret = await findSecret(platform, "code", authorizationCode);
      if (!secret) return null;
      const { grant: user, expiresAt } = secret;
      const proof = { redirectUri: user.redirectUri, codeChallenge: user.codeChallenge, codeChallengeMethod: "S256" };
      return { authorizationCode, expiresAt, client: clientOf(user.clientId), user, secret, ...proof };
    },
    async getRefreshToken(refreshToken) {
      const secret = await findSecret(platform, "refresh", refreshToken);
      if (!secret) return null;
      const { grant: user, expiresAt } = secret;
      return { refreshToken, refreshTokenExpiresAt: expiresAt, client: clientOf(user.clientId), user, secret };
    },
    revokeAuthorizationCode: async ({ secret }) =>
      (await spendSecret(platform, secret, CODE_GRACE_SECONDS)) === "first",
    revokeToken: async ({ secret }) => (await spendSecret(platform, secret, limits.oauth_reuse_seconds)) !== "stolen",
    generateAccessToken: async (_, grant) =>
      sealAccessToken(platform, { grantId: grant.id, expiresAt: Date.now() + accessMs }),
    generateRefreshToken: async () => mintToken("refresh").token,
    async saveToken(token, client, user) {
      await saveRefreshToken(platform, user as Grant, token.refreshToken, token.refreshTokenExpiresAt);
      return { ...token, accessToken: token.accessToken, client, user };
    },
  };
}

/** Trades a code or a refresh token for new tokens. */
export async function exchange(
  platform: Platform,
  request: HttpRequest,
  { scope: _scope, resource, ...body }: Record<string, string>,
): Promise<object> {
  const { publicUrl, limits } = platform.config;
  if (!isOwnResource(resource, originOf(request, publicUrl))) {
    throw new OAuth2Server.OAuthError("The resource is not this server.", { name: "invalid_target", code: 400 });
  }
  const server = new OAuth2Server({
    model: modelFor(platform) as Models,
    accessTokenLifetime: limits.oauth_access_seconds,
    refreshTokenLifetime: limits.oauth_idle_seconds,
    requireClientAuthentication: { authorization_code: false, refresh_token: false },
    requirePKCE: true,
  });
  const response = new OAuth2Server.Response();
  await server.token(new OAuth2Server.Request({ method: "POST", headers: request.headers, query: {}, body }), response);
  return response.body;
}
