// What is known of the code that shows up in Terraform's stacks. Each pattern is tested against a function's full name.

import type { Frame } from "../../model/facts.ts";
import { anyOf } from "../../text/patterns.ts";

// Sample: github.com/opentofu/opentofu/internal/tofu.(*Graph).walk
export const CORE =
  /^github\.com\/(?:hashicorp\/(?<terraform>terraform)|opentofu\/opentofu|placeholderplaceholderplaceholder\/opentf)[/.]/;

// Sample: github.com/hashicorp/terraform/internal/dag.(*Walker).walkVertex, which no plugin or other program runs
export const CORE_PROCESS =
  /^github\.com\/(?:hashicorp\/terraform|opentofu\/opentofu)\/(?:internal\/|dag\.|backend\/|command\.\(\*(?!InternalPlugin))/;

// Sample: github.com/hashicorp/terraform-provider-google-beta/google-beta.GetCurrentUserEmail
export const PROVIDER_MODULE = /(?:^|\/)terraform-provider-(?<name>[a-z][a-z\d-]*)(?:[/.@]|$)/;

// Sample: github.com/hashicorp/terraform/builtin/providers/vsphere.(*virtualMachine).setupVirtualMachine
export const BUILT_IN_PROVIDER =
  /^github\.com\/hashicorp\/terraform\/builtin\/providers\/(?!terraform\b)(?<name>[a-z\d]+)/;

// Sample: github.com/hashicorp/terraform/plugin.(*ResourceProvisionerServer).Apply
export const PROVISIONER_PROCESS =
  /\(\*(?:Resource|GRPC)ProvisionerServer\)|\/terraform-provisioner-|^github\.com\/hashicorp\/terraform\/builtin\/provisioners\//;

// Sample: github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema.(*GRPCProviderServer).ReadResource
export const PROVIDER_PROCESS =
  /\(\*(?:Resource|GRPC)ProviderServer\)|\/terraform-plugin-(?:sdk|go|framework|mux)\/|\._Provider_\w+_Handler/;

// Sample: github.com/gruntwork-io/terragrunt/cli.runTerragrunt. These link parts of Terraform, but are not it.
export const OTHER_PROGRAM =
  /^github\.com\/[\w-]+\/(?:terragrunt|packer|nomad|waypoint|tflint|tfsec|trivy|terraform-ls|terraform-docs|terraformer|terrascan|infracost|atlantis|terramate)[/.]/;

/** Code that only carries a call to where the work is done. The search for a culprit ends here. */
export const PLUMBING = anyOf([
  // Sample: google.golang.org/grpc.(*Server).processUnaryRPC
  /^google\.golang\.org\/grpc|\/go-plugin[./]|\/tfplugin\d\.|\/(?:mitchellh|hashicorp)\/cli\./,
  // Sample: github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema.(*Resource).Apply
  /\/helper\/schema\.\(\*(?:Resource|Provider|GRPCProviderServer)\)\.|\(\*(?:Resource|GRPC)Provi\w+Server\)/,
  // Sample: github.com/hashicorp/terraform-plugin-framework/internal/fwserver.(*Server).CreateResource
  /\/(?:fwserver|proto\dserver|tf\dserver|tf\dmuxserver)\.\(?\*?(?:[Ss]erver|muxServer)/,
  // Sample: github.com/hashicorp/terraform/terraform.(*Graph).walk.func1
  /\/dag\.\(\*Walker\)|\.\(\*Graph\)\.walk|\(\*ContextGraphWalker\)\.Execute|\/terraform\.(?:Eval(?:Raw)?$|\(\*EvalSequence\))/,
  // Sample: github.com/zclconf/go-cty/cty/function.Function.Call
  /\/cty\/function\.Function\./,
]);

/** Code that panics on its caller's behalf, when it is given something that it cannot take. */
export const HELPERS = anyOf([
  // Sample: github.com/zclconf/go-cty/cty.Value.AsString
  /\/go-cty\/cty(?:\/set|\/gocty)?\./,
  // Sample: github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema.(*ResourceData).Set
  /\/helper\/schema\.(?:\(\*(?:ResourceData|ResourceDiff|Set|\w+Field(?:Reader|Writer))\)|Hash|Serialize|NewSet|read\w+Field)/,
  // Sample: github.com/hashicorp/terraform-plugin-go/tftypes.NewValue
  /\/tftypes\.|\/terraform-plugin-framework\/types(?:\/basetypes)?\./,
  // Sample: github.com/hashicorp/terraform/addrs.Provider.ForDisplay
  /\/(?:terraform|opentofu)\/(?:internal\/)?addrs\.|\/terraform-registry-address\./,
  // Sample: github.com/hashicorp/terraform/internal/instances.(*Expander).ExpandModule, asked before it was told
  /\/(?:terraform|opentofu)\/(?:internal\/)?(?:instances\.|namedvals\.|checks\.\(\*State\)\.[Rr]eport)/,
  // Sample: github.com/hashicorp/terraform-provider-aws/internal/flex.ExpandStringList
  /\/(?:flex|pointer|ptr)\.|\.(?:[Ee]xpand|[Cc]onvert|[Ff]latten)(?:String|Int|Int64|Float)(?:Value)?(?:List|Set|Slice|Arr|Map)\w*$/,
  // Sample: github.com/terraform-providers/terraform-provider-vsphere/vsphere.sliceInterfacesToStrings
  /[Ii]nterfaces?(?:Slice|List)?To(?:String|Int)\w*$/,
]);

// Sample: github.com/hashicorp/terraform-provider-aws/internal/service/ec2.resourceInstanceRead
export const SERVICE_PACKAGE = /terraform-provider-[\w./-]*\/services?\/(?<service>[a-z][a-z\d_]*)[./]/;

// Sample: github.com/hashicorp/terraform/helper/schema.(*Resource).Apply, the SDK before it had a module of its own
const SDK_IN_CORE = /^github\.com\/hashicorp\/terraform\/(?:helper|plugin|rpc)[/.]/;

export function isProgram({ function: name, file }: Frame): boolean | null {
  if (PROVIDER_MODULE.test(name)) return true;
  if (SDK_IN_CORE.test(name)) return false;
  return CORE.test(name) && file === null ? true : null;
}
