//===- ImageOptions.cpp - The formats and samplers of a launch ------------===//

#include "ImageOptions.h"
#include "weft/Data/Images.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace weft;

ImageOptions::ImageOptions(cl::SubCommand &Sub)
    : Settings("image",
               cl::desc("An image's format (rgba-unorm8), or a sampler "
                        "(nearest,edge)"),
               cl::value_desc("name=value"), cl::sub(Sub)) {}

static Expected<uint32_t> parseSelector(const Parameter &Param,
                                        StringRef Text) {
  if (!(Param.Flags & WEFT_PARAM_IMPLIED))
    return parseSampler(Text.empty() ? "nearest,edge" : Text);
  Expected<ImageFormat> Format =
      parseImageFormat(Text.empty() ? "rgba-unorm8" : Text);
  if (!Format)
    return Format.takeError();
  return weft_image_format(Format->Order, Format->Type);
}

Error ImageOptions::assume(ArrayRef<Function *> Kernels) const {
  StringMap<StringRef> Given;
  for (StringRef Setting : Settings) {
    auto [Name, Text] = Setting.split('=');
    if (Text.empty())
      return createStringError("--image: expected NAME=VALUE, not '" + Setting +
                               "'");
    Given[Name] = Text;
  }
  StringMap<StringRef> Unused = Given;
  for (Function *Kernel : Kernels) {
    Signature Sig = getSignature(*Kernel);
    for (auto [Arg, Param] : zip_equal(Kernel->args(), Sig.Params)) {
      if (!(Param.Flags & WEFT_PARAM_SELECTOR))
        continue;
      // The format of image `in` is the parameter `in.format`.
      StringRef Name = StringRef(Param.Name).rsplit('.').first;
      Expected<uint32_t> Value = parseSelector(Param, Given.lookup(Name));
      if (!Value)
        return createStringError("--image " + Name + ": " +
                                 toString(Value.takeError()));
      Arg.replaceAllUsesWith(ConstantInt::get(Arg.getType(), *Value));
      Unused.erase(Name);
    }
  }
  if (Unused.empty())
    return Error::success();
  return createStringError("--image: no image or sampler is named '" +
                           Unused.begin()->getKey() + "'");
}
