import * as z from "zod";

/** An object in the store. Fields that this release does not know stay on the value, untyped, and are written back. */
export function storedObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  return z.looseObject(shape) as z.ZodObject<Shape>;
}

export const issueNumber = z.number().int().positive();
export const commentId = z.number().int();
export const time = z.string();
