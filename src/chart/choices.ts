import * as z from "zod";

const label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const names = z.array(z.string()).optional();

export const customResource = z
  .string()
  .regex(new RegExp(`^${label}(\\.${label}){2,}$`), "expected PLURAL.GROUP, such as kafkatopics.kafka.strimzi.io");
export const orderSchema = z.array(z.array(customResource).min(2));
export const carrierSchema = z.strictObject({
  resource: z
    .string()
    .regex(
      new RegExp(`^${label}(\\.${label})*$`),
      "expected PLURAL or PLURAL.GROUP, such as ingresses.networking.k8s.io",
    ),
  finalizers: z.array(z.string().min(1)).optional(),
});

/** What an author knows and no manifest shows. */
export const choicesSchema = z.strictObject({
  kinds: z
    .strictObject({ add: z.array(customResource).optional(), exclude: z.array(customResource).optional() })
    .optional(),
  operators: z.strictObject({ add: names, exclude: names }).optional(),
  order: orderSchema.optional(),
  carriers: z.array(carrierSchema).optional(),
});

export type Choices = z.infer<typeof choicesSchema>;
