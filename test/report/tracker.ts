import type { Catalog } from "../../src/catalog/catalog.ts";
import { Database } from "../../src/catalog/database.ts";
import { readHost } from "../../src/config/host.ts";
import { importThreads } from "../../src/history/import-threads.ts";
import { buildOverview } from "../../src/report/overview.ts";
import { MemoryStore } from "../../src/store/memory.ts";
import type { Issue, Thread } from "../../src/tracker/tracker.ts";
import { boxedError, fenced } from "../support/crashes.ts";

const NOW = Date.parse("2024-06-15T12:00:00Z");
const repository = { owner: "example", name: "terraform" };

export interface Remark {
  body: string;
  by?: "maintainer" | "reporter" | "bystander";
  at?: string;
}

export type Draft = Partial<Issue> & { comments?: Remark[] };

/** An issue's text with a crash in core. The function's name decides which bug it is. */
export function crash(name: string, version: string | null, { message = "value is null", tool = "Terraform" } = {}) {
  const module = tool === "Terraform" ? "github.com/hashicorp/terraform" : "github.com/opentofu/opentofu";
  return [
    "```",
    ...(version ? [`${tool} v${version}`, "on linux_amd64", ""] : []),
    `panic: ${message}`,
    "",
    "goroutine 1 [running]:",
    "github.com/zclconf/go-cty/cty.Value.AsString({0x0, 0x0})",
    "\t/go/pkg/mod/github.com/zclconf/go-cty@v1.14.4/cty/value_ops.go:1390 +0x10b",
    `${module}/internal/configs.${name}(0xc000123456)`,
    "\t/src/internal/configs/module.go:127 +0xa50",
    `${module}/internal/command.(*InitCommand).Run(0xc0006fc380)`,
    "\t/src/internal/command/init.go:161 +0xe8b",
    "main.main()",
    "\t/src/main.go:61 +0x13",
    "```",
  ].join("\n");
}

const errorReport = (version: string, error: string) =>
  fenced(`Terraform v1.5.7\non linux_amd64\n+ provider registry.terraform.io/hashicorp/aws v${version}\n\n${error}`);

/** An issue's text with an error that blames the AWS provider. */
export function fault(version: string) {
  const detail =
    'When applying changes to aws_s3_bucket.logs, provider "provider[\\"registry.terraform.io/hashicorp/aws\\"]" produced an unexpected new value: .acl: was cty.StringVal("private"), but now null.';
  return errorReport(version, boxedError("Provider produced inconsistent result after apply", detail));
}

/** The same with an API's refusal, which may be the reporter's doing. */
export function refusal(version: string) {
  const summary =
    "creating S3 Bucket (logs): operation error S3: CreateBucket, https response error StatusCode: 400, RequestID: 1A2B, api error InvalidBucketAclWithObjectOwnership: Bucket cannot have ACLs set with ObjectOwnership's BucketOwnerEnforced setting";
  return errorReport(version, boxedError(summary, ""));
}

export function fixedIn(version: string): Draft {
  return { state: "closed", comments: [{ body: `Fixed in v${version}.`, by: "maintainer" }] };
}

/** Issues are numbered from 1, and opened an hour apart, unless a draft says otherwise. */
function threadOf({ comments = [], ...draft }: Draft, index: number): Thread {
  const number = draft.number ?? index + 1;
  const createdAt = draft.createdAt ?? new Date(Date.UTC(2024, 0, 1, index)).toISOString();
  const times = { createdAt, updatedAt: createdAt };
  return {
    issue: {
      number,
      title: `Issue ${number}`,
      body: "",
      author: { login: "reporter", isBot: false },
      ...times,
      state: "open",
      stateReason: null,
      closedAt: draft.state === "closed" ? createdAt : null,
      locked: false,
      labels: [],
      milestone: null,
      commentCount: comments.length,
      duplicateOf: null,
      ...draft,
    },
    comments: comments.map(({ body, by = "bystander", at = createdAt }, position) => ({
      id: number * 100 + position,
      issue: number,
      body,
      author: { login: by, isBot: false },
      association: by === "maintainer" ? "MEMBER" : "NONE",
      createdAt: at,
      updatedAt: at,
    })),
  };
}

export async function imported(drafts: Draft[], name = repository.name) {
  const store = new MemoryStore();
  const database = new Database(store, rethrow);
  const entry = await database.findOrAdd({ ...repository, name, id: null });
  const catalog = database.catalog(entry);
  async function* threads() {
    yield* drafts.map(threadOf);
  }
  const context = { catalog, host: readHost({}), now: () => NOW };
  await importThreads(threads(), {
    ...context,
    repository: { ...repository, name },
    follow: false,
    onProgress: () => {},
  });
  return { store, catalog, recordKey: (number: number) => `data/${entry.key}/issues/${number}.json` };
}

export function overviewIn(catalog: Catalog, onDamage: (error: Error) => void = rethrow, name = repository.name) {
  return buildOverview(catalog, {
    repository: { ...repository, name },
    webUrl: "https://github.com",
    now: NOW,
    onDamage,
  });
}

export async function loadOverview(drafts: Draft[], name = repository.name) {
  return overviewIn((await imported(drafts, name)).catalog, rethrow, name);
}

function rethrow(error: Error): never {
  throw error;
}
