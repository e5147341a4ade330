import type { World } from '../cloud.ts';
import { refuseIf } from './errors.ts';
import type { LaunchSettings, Order } from './state.ts';

const COMBINATION = 'InvalidParameter.InvalidCombination';

function isStrong(password: string): boolean {
  const classes = [/[a-z]/, /[A-Z]/, /\d/, /[^a-zA-Z\d]/].filter((characters) => characters.test(password));
  const isLegal = /^[\w()`~!@#$%^&*+=|{}[\]:;'<>,.?/-]*$/.test(password);
  return isLegal && password.length >= 8 && password.length <= 30 && classes.length >= 2;
}

/** The launch configuration after a create or a modify. It throws before anything has changed. */
export function withLaunchSettings(before: LaunchSettings, request: LaunchSettings, world: World): LaunchSettings {
  const { Password, KeyIds = [] } = request.LoginSettings ?? {};
  refuseIf(Password && KeyIds.length > 0, COMBINATION, 'A password and a key pair cannot both be given.');
  refuseIf(Password !== undefined && !isStrong(Password), 'InvalidParameterValue', 'The password is not valid.');

  const servicesReset = request.EnhancedService && world.setting('tencentcloud.modify_resets_services');
  const after: LaunchSettings = {
    ...before,
    ...request,
    SystemDisk: { ...before.SystemDisk, ...request.SystemDisk },
    InternetAccessible: { ...before.InternetAccessible, ...request.InternetAccessible },
    EnhancedService: { ...(servicesReset ? {} : before.EnhancedService), ...request.EnhancedService },
    // An empty list is taken as "not given": only ClearLaunchConfigurationAttributes removes the last disk.
    DataDisks: request.DataDisks?.length ? request.DataDisks : before.DataDisks,
    LoginSettings: request.LoginSettings ? { KeyIds } : before.LoginSettings,
  };

  for (const [type, options] of [
    ['SPOTPAID', 'InstanceMarketOptions'],
    ['PREPAID', 'InstanceChargePrepaid'],
  ] as const) {
    const applies = after.InstanceChargeType === type;
    refuseIf(applies && !after[options], 'MissingParameter', `${type} needs ${options}.`);
    refuseIf(!applies && request[options], COMBINATION, `${options} is only for ${type}.`);
    if (!applies) delete after[options];
  }
  checkLaunch(after);
  return after;
}

/** What a machine gets if it is bought now. A data disk without a type has the system disk's. */
export function orderOf({ SystemDisk, DataDisks = [], InstanceChargePrepaid }: LaunchSettings): Order {
  const system = { type: SystemDisk?.DiskType ?? 'CLOUD_PREMIUM', gb: SystemDisk?.DiskSize ?? 50, throughput: 0 };
  const data = DataDisks.map(({ DiskType = system.type, DiskSize = 0, ThroughputPerformance = 0 }) => ({
    type: DiskType,
    gb: DiskSize,
    throughput: ThroughputPerformance,
  }));
  return { disks: [system, ...data.filter(({ gb }) => gb > 0)], months: InstanceChargePrepaid?.Period ?? 1 };
}

function checkLaunch({ InternetAccessible: internet, HostNameSettings: host, DataDisks = [] }: LaunchSettings): void {
  refuseIf(
    internet?.PublicIpAssigned && !internet.InternetMaxBandwidthOut,
    COMBINATION,
    'A public IP needs bandwidth.',
  );
  const legal =
    !host || (/^[a-zA-Z\d.-]{2,42}$/.test(host.HostName) && !/^\d+$|^[.-]|[.-]$|[.-]{2}/.test(host.HostName));
  refuseIf(!legal, 'InvalidParameterValue.HostNameIllegal', 'The host name is not legal.');
  for (const { DiskType = '', DiskSize = 0, ThroughputPerformance } of DataDisks) {
    const eligible = ['CLOUD_HSSD', 'CLOUD_TSSD'].includes(DiskType) && DiskSize > 460;
    refuseIf(ThroughputPerformance && !eligible, COMBINATION, 'Extra throughput needs an HSSD or TSSD above 460 GB.');
  }
}
