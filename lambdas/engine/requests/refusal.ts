import type { FieldErrorView, ProblemCode } from '../../../model/contract/problems.ts';
import type { Resource } from '../../store/records/resource.ts';

/** A request that will not be carried out. Nothing was stored or sent. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly code: ProblemCode;
  readonly errors: FieldErrorView[] | undefined;
  renamedTo?: string;

  constructor(code: ProblemCode, detail: string, errors?: FieldErrorView[]) {
    super(detail);
    this.code = code;
    this.errors = errors;
  }
}

export function refuseFields(code: 'invalid' | 'refused', errors: FieldErrorView[]): Refusal {
  const [first] = errors;
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : '';
  return new Refusal(code, `${first?.path ? `${first.path}: ` : ''}${first?.message}${more}`, errors);
}

export const settingError = (path: string, message: string): FieldErrorView => ({
  path,
  pointer: `/${path.replaceAll('.', '/')}`,
  message,
});

export function noSuchResource(name: string, tombstone?: Resource): Refusal {
  const renamedTo = tombstone?.renamedTo?.name;
  const refusal = new Refusal(
    'not-found',
    `There is no resource called ${name}.${renamedTo ? ` It was renamed to ${renamedTo}.` : ''}`,
  );
  refusal.renamedTo = renamedTo;
  return refusal;
}
