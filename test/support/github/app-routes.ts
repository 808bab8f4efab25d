// What the app can ask with its own JSON web token.
import { type Call, failure, json, notFound, paged, type Routes } from "./http.ts";
import { installationJson, userJson } from "./json.ts";
import type { Delivery, Installation } from "./state.ts";
import type { World } from "./world.ts";

const HOUR_MS = 3_600_000;
const DELIVERIES_KEPT_MS = 72 * HOUR_MS;

export const APP_ROUTES: Routes<{ world: World; call: Call }> = {
  "GET /app": ({ world }) => {
    const { id, slug, permissions, events } = world.app;
    return json({
      id,
      slug,
      name: "Inquest",
      owner: userJson("operator"),
      html_url: `https://github.com/apps/${slug}`,
      permissions,
      events,
      installations_count: world.installations.size,
    });
  },
  "GET /app/installations": ({ world, call }) =>
    paged(call, [...world.installations.values()], (page) => page.map((each) => installationJson(world, each))),
  "GET /app/installations/:id": ({ world }, id) => showInstallation(world, world.installations.get(Number(id))),
  "GET /repos/:owner/:name/installation": ({ world }, owner, name) =>
    showInstallation(world, world.findRepository(`${owner}/${name}`)?.installation),
  "GET /orgs/:owner/installation": ({ world }, login) =>
    showInstallation(
      world,
      [...world.installations.values()].find(({ owner }) => owner === login),
    ),
  "GET /users/:owner/installation": notFound,
  "POST /app/installations/:id/access_tokens": ({ world }, id) => {
    const installation = world.installations.get(Number(id));
    if (!installation) return notFound();
    const token = world.issueToken({ kind: "installation", installation });
    const expiry = world.time(world.now() + HOUR_MS);
    return json(
      { token, expires_at: expiry, permissions: world.app.permissions, repository_selection: "selected" },
      201,
    );
  },
  "GET /app/hook/config": ({ world }) => json(hookConfig(world)),
  "PATCH /app/hook/config": ({ world, call }) => {
    const { url = world.app.webhookUrl, secret = world.app.webhookSecret } = call.body;
    Object.assign(world.app, { webhookUrl: url, webhookSecret: secret });
    return json(hookConfig(world));
  },
  "GET /app/hook/deliveries": ({ world, call }) =>
    paged(call, recentDeliveries(world).reverse(), (page) => page.map(deliveryJson), "cursor"),
  "POST /app/hook/deliveries/:id/attempts": async ({ world }, id) => {
    const delivery = recentDeliveries(world).find((each) => String(each.id) === id);
    if (!delivery) return failure(404, "Not Found");
    // GitHub does this a moment later. Done at once, a test need not wait for it.
    await world.redeliver(delivery.webhook);
    return json({}, 202);
  },
};

function showInstallation(world: World, installation: Installation | undefined) {
  return installation ? json(installationJson(world, installation)) : notFound();
}

function hookConfig(world: World) {
  return { url: world.app.webhookUrl, content_type: "json", insecure_ssl: "0", secret: "********" };
}

function recentDeliveries(world: World) {
  return world.deliveries.filter(({ deliveredAt }) => world.now() - Date.parse(deliveredAt) <= DELIVERIES_KEPT_MS);
}

function deliveryJson({ id, webhook, status, isRedelivery, deliveredAt }: Delivery) {
  const payload = webhook.payload as { action?: string; installation?: { id: number }; repository?: { id: number } };
  const problem = status === 0 ? "failed to connect to host" : `Invalid HTTP Response: ${status}`;
  return {
    id,
    guid: webhook.id,
    delivered_at: deliveredAt,
    redelivery: isRedelivery,
    duration: 0.1,
    status: status >= 200 && status < 300 ? "OK" : problem,
    status_code: status,
    event: webhook.name,
    action: payload.action ?? null,
    installation_id: payload.installation?.id ?? null,
    repository_id: payload.repository?.id ?? null,
  };
}
