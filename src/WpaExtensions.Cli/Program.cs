using WpaExtensions.Cli;

Collector.TakeCharge();
using var interruption = new Interruption();
return (int)Wpax.Run(args, Terminal.OfThisProcess(), interruption.Token);
