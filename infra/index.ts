export { loadConfig } from './config.ts';
export { ControlPlane, type ControlPlaneProps } from './control-plane.ts';
