#include "net/codec/annotation_codec.h"

#include "epipole/limits.h"
#include "scene/annotations.h"

namespace epipole::net {
namespace {

template <class Values, class Write>
auto write_tables(Builder& builder, const Values& values, Write write) {
  std::vector<decltype(write(values[0]))> offsets(values.size());
  std::ranges::transform(values, offsets.begin(), write);
  return builder.CreateVector(offsets);
}

// A buffer may name one table many times, so lists and texts are checked before they are copied.
template <class Table, class Read>
auto read_tables(const flatbuffers::Vector<flatbuffers::Offset<Table>>* tables, std::size_t limit,
                 Read read) {
  std::vector<decltype(read(*tables->Get(0)))> values;
  if (tables == nullptr) return values;
  check_limit(tables->size(), limit, "entries in a list of annotations");
  values.reserve(tables->size());
  for (const Table* const table : *tables) values.push_back(read(*table));
  return values;
}

std::string read_text(const flatbuffers::String* text) {
  if (text == nullptr) return "";
  check_limit(text->size(), limits::text_bytes, "bytes in one text");
  return text->str();
}

Scale read_scale(const wire::Scale& scale) {
  return {read_text(scale.title()), {scale.first(), scale.last()}, scale.is_logarithmic()};
}

}  // namespace

flatbuffers::Offset<wire::Annotations> write_annotations(Builder& builder,
                                                         const Annotations& annotations) {
  const auto write_scale = [&](const Scale& scale) {
    return wire::CreateScale(builder, builder.CreateString(scale.title), scale.range.x,
                             scale.range.y, scale.is_logarithmic);
  };
  const auto labels = write_tables(builder, annotations.labels, [&](const Label& label) {
    const auto position = recast<wire::Double3>(label.position);
    return wire::CreateLabel(builder, builder.CreateString(label.text), &position, label.is_below);
  });
  const auto axes = write_tables(builder, annotations.axes, [&](const Axes& own) {
    const auto box = recast<wire::Affine>(glm::dmat4x3(own.world_from_box));
    return wire::CreateAxes(builder, &box, write_tables(builder, own.scales, write_scale));
  });
  const auto legends = write_tables(builder, annotations.legends, [&](const Legend& legend) {
    const auto scale = write_scale(legend.scale);
    const auto colours = write_vector<float>(builder, legend.colours);
    return wire::CreateLegend(builder, scale, colours,
                              builder.CreateVectorOfStrings(legend.categories));
  });
  const auto caption = builder.CreateString(annotations.caption);
  return wire::CreateAnnotations(builder, caption, labels, axes, legends,
                                 builder.CreateString(annotations.unit), annotations.shows_axes,
                                 annotations.shows_legends, annotations.shows_scale_bar,
                                 annotations.font_size);
}

Annotations read_annotations(const wire::Annotations& given) {
  const auto read_label = [](const wire::Label& label) {
    return Label{read_text(label.text()), recast<glm::dvec3>(*label.position()), label.is_below()};
  };
  const auto read_axes = [](const wire::Axes& own) {
    Axes axes{glm::dmat4(recast<glm::dmat4x3>(*own.world_from_box()))};
    std::ranges::copy(read_tables(own.scales(), 3, read_scale), axes.scales.begin());
    return axes;
  };
  std::size_t colours = 0;
  const auto read_legend = [&](const wire::Legend& own) {
    Legend legend{read_scale(*own.scale()), read_vector<glm::vec3>(own.colours(), "colours")};
    check_limit(colours += legend.colours.size(), 10 * limits::labels, "colours in legends");
    legend.categories =
        read_tables(own.categories(), legend.colours.size(),
                    [](const flatbuffers::String& name) { return read_text(&name); });
    return legend;
  };
  Annotations annotations{read_text(given.caption()),
                          read_tables(given.labels(), limits::labels, read_label),
                          read_tables(given.axes(), limits::legends, read_axes),
                          read_tables(given.legends(), limits::legends, read_legend),
                          read_text(given.unit()),
                          given.shows_axes(),
                          given.shows_legends(),
                          given.shows_scale_bar(),
                          given.font_size()};
  validate(annotations);
  return annotations;
}

}  // namespace epipole::net
