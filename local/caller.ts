/** Nobody signs in to a local stack, so a request may say who it is from. A deployed stack asks IAM alone. */

export const CALLER_HEADER = 'x-drover-caller';
export const CALLER_RULE = "must be a caller's ARN, such as arn:aws:iam::111122223333:role/platform";

export const isCallerArn = (text: string): boolean => /^arn:[\w-]+:(iam|sts)::\d{12}:[!-~]{1,2000}$/.test(text);
