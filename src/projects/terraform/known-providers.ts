const PROVIDERS_BY_OWNER: Record<string, string> = {
  hashicorp: `ad archive assert aws awscc azuread azurerm azurestack boundary cloudinit consul dns external google
    google-beta googleworkspace hcp helm http kubernetes kubernetes-alpha local nomad null random template tfe time tls
    vault`,
  aliyun: "alicloud",
  auth0: "auth0",
  Azure: "azapi",
  cloudflare: "cloudflare",
  cyrilgdn: "postgresql rabbitmq",
  databricks: "databricks",
  DataDog: "datadog",
  digitalocean: "digitalocean",
  dmacvicar: "libvirt",
  dnsimple: "dnsimple",
  elastic: "ec elasticstack",
  fastly: "fastly",
  gitlabhq: "gitlab",
  grafana: "grafana",
  heroku: "heroku",
  hetznercloud: "hcloud",
  huaweicloud: "huaweicloud",
  "IBM-Cloud": "ibm",
  integrations: "github",
  keycloak: "keycloak",
  kreuzwerker: "docker",
  linode: "linode",
  microsoft: "azuredevops",
  mongodb: "mongodbatlas",
  newrelic: "newrelic",
  okta: "okta",
  oracle: "oci",
  ovh: "ovh",
  PagerDuty: "pagerduty",
  rancher: "rancher2",
  scaleway: "scaleway",
  snowflakedb: "snowflake",
  tencentcloudstack: "tencentcloud",
  "terraform-provider-openstack": "openstack",
  vmware: "nsxt vcd vsphere",
  vultr: "vultr",
  "yandex-cloud": "yandex",
};

/** Names that several unrelated providers share, so that the name alone gives no repository. */
const SHARED_NAMES = new Set(["kubectl", "mysql", "proxmox"]);

const OWNERS = new Map(
  Object.entries(PROVIDERS_BY_OWNER).flatMap(([owner, names]) =>
    names.split(/\s+/).map((name) => [name, owner] as const),
  ),
);

export function isWellKnownProvider(name: string): boolean {
  return OWNERS.has(name) || SHARED_NAMES.has(name);
}

/** Where a well-known provider is developed today. */
export function repositoryOfProvider(name: string): string | null {
  const owner = OWNERS.get(name);
  return owner ? `${owner}/terraform-provider-${name}` : null;
}
