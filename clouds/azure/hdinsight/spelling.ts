import * as z from 'zod';

export const compactLocation = (location: unknown): string => String(location).toLowerCase().replaceAll(' ', '');

export const sameLocation = (one: unknown, other: unknown): boolean => compactLocation(one) === compactLocation(other);

/** Azure answers `5.1` with the build, `5.1.3000.0`. */
export const minorVersion = (version: unknown): string => String(version).split('.').slice(0, 2).join('.');

export const sameVersion = (one: unknown, other: unknown): boolean => minorVersion(one) === minorVersion(other);

export function resolvedSize(size: unknown): string {
  const name = String(size).toLowerCase();
  return name === 'large' ? 'standard_a4_v2' : name.replace(/^(?=a\d+$)/, 'standard_');
}

/** One spelling for all that mean the same size, such as `Standard_E8s_v3`. */
export function usualSpelling(size: string): string {
  return resolvedSize(size)
    .replace(/(?<=^standard_)[a-z]+/, (series) => series.toUpperCase())
    .replace(/^./, (initial) => initial.toUpperCase());
}

export const sameSize = (one: unknown, other: unknown): boolean => resolvedSize(one) === resolvedSize(other);

/** Azure answers an alias with a real size, and does not publish which. Only `Large` has been seen in traffic. */
export const isOpaqueAlias = (size: string | undefined): boolean =>
  /^(ExtraSmall|Small|Medium|ExtraLarge)$/i.test(size ?? '');

export const isAlias = (size: string): boolean => isOpaqueAlias(size) || /^Large$/i.test(size);

export const uuid = z.string().regex(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i, 'must be a UUID');

export function resourceId(type: string): z.ZodString {
  const path = type.replaceAll('.', '\\.').replace('NAME', '[^/]+');
  return z
    .string()
    .regex(
      new RegExp(`^/subscriptions/[^/]+/resourceGroups/[^/]+/providers/${path}/[^/]+$`, 'i'),
      `must be a resource id: /subscriptions/ID/resourceGroups/GROUP/providers/${type}/NAME`,
    );
}

export const identityId = resourceId('Microsoft.ManagedIdentity/userAssignedIdentities');
export const subnetId = resourceId('Microsoft.Network/virtualNetworks/NAME/subnets');

export const TAG_NAME = /^[^<>%&\\?/\p{Cc}]{1,512}$/u;
