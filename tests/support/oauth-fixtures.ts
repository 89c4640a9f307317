import { test as base } from "./fixtures";
import { guardByOAuth, type OAuthApp } from "./oauth-app";

export const test = base.extend<{ oauth: OAuthApp }>({
  async oauth({ tenant, notes }, use) {
    const oauth = await guardByOAuth(tenant, notes);
    await use(oauth);
    await oauth.close();
  },
});
