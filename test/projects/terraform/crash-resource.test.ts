import { expect, test } from "@jest/globals";
import { crashResourceType } from "../../../src/projects/terraform/crash-resource.ts";

const SDK = {
  function: "example.com/terraform-plugin-sdk/helper/schema.(*ResourceData).Get",
  file: "resource_data.go",
};

test.each([
  ["aws", "aws.resourceAwsDbInstanceRead", "aws/resource_aws_db_instance.go", "aws_db_instance"],
  ["aws", "rds.resourceInstanceRead", "internal/service/rds/instance.go", "aws_db_instance"],
  ["aws", "rds.resourceClusterRead", "internal/service/rds/cluster.go", "aws_rds_cluster"],
  ["aws", "sqs.(*queueResource).Create", "internal/service/sqs/queue.go", "aws_sqs_queue"],
  ["aws", "ec2.resourceSubnetRead", "internal/service/ec2/vpc_subnet.go", null],
  ["aws", "rds.flattenOptions", "internal/service/rds/flex.go", null],
  ["azurerm", "azurerm.resourceArmSubnetRead", "resource_arm_subnet.go", "azurerm_subnet"],
  ["azurerm", "network.SubnetResource.Read.func1", "network/subnet_resource.go", "azurerm_subnet"],
  ["google-beta", "compute.dataSourceImageRead", "data_source_compute_image.go", "google_compute_image"],
  ["acme", "acme.resourceStackRead", "acme/utils.go", null],
])("in %s, %s in %s is code of %s", (provider, name, file, type) => {
  const frames = [SDK, { function: `example.com/provider/${name}`, file }, SDK];
  expect(crashResourceType({ component: "provider", provider, frames })).toBe(type);
});
