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

// Sample: github.com/hashicorp/terraform-provider-aws/internal/service/ec2.resourceInstanceRead
export const SERVICE_PACKAGE = /terraform-provider-[\w./-]*\/services?\/(?<service>[a-z][a-z\d_]*)[./]/;
