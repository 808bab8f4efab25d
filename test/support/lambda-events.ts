// What Lambda hands to a function.
import type { Message } from "@aws-sdk/client-sqs";
import type { BatchResponse } from "../../src/hosts/lambda/runtime.ts";

export function urlEvent(
  { headers, body }: { headers: Record<string, string>; body: string },
  isBase64Encoded = false,
) {
  return {
    version: "2.0",
    rawPath: "/",
    requestContext: { http: { method: "POST", path: "/" } },
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    body: isBase64Encoded ? Buffer.from(body).toString("base64") : body,
    isBase64Encoded,
  };
}

export function sqsEvent(messages: Message[]) {
  return {
    Records: messages.map(({ MessageId, ReceiptHandle, Body, Attributes }) => ({
      messageId: MessageId,
      receiptHandle: ReceiptHandle,
      body: Body,
      attributes: Attributes,
      eventSource: "aws:sqs",
    })),
  };
}

/** The messages that Lambda deletes after this answer. */
export function succeeded(messages: Message[], { batchItemFailures }: BatchResponse) {
  return messages.filter(
    ({ MessageId }) => !batchItemFailures.some(({ itemIdentifier }) => itemIdentifier === MessageId),
  );
}

export function contextWith(remainingSeconds: number) {
  return { getRemainingTimeInMillis: () => remainingSeconds * 1000 };
}
