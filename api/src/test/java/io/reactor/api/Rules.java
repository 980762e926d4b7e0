package io.reactor.api;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;

/** Finds the declarations that break a rule of the public API. */
final class Rules {
    private Rules() {}

    /** The subclasses that a sealed type permits are no part of its signature: a user has no need to name them. */
    static List<String> hiddenTypesInSignatures(Api api) {
        return api.declarations()
                .flatMap(declaration -> new Signature(api, declaration)
                        .namedTypes.stream()
                                .filter(type -> !api.isExported(type))
                                .map(type -> nameOf(declaration) + " names " + type))
                .toList();
    }

    /** Covers modules, packages, types, members and the components of records. */
    static List<String> withoutJavadoc(Api api) {
        Stream<Element> containers =
                api.modules.stream().flatMap(module -> Stream.concat(Stream.of(module), Api.packagesOf(module)));
        return Stream.concat(containers, api.declarations())
                .flatMap(declaration -> Stream.concat(Stream.of(declaration), componentsOf(declaration)))
                .filter(declaration -> !isDocumented(api, declaration))
                .map(Rules::nameOf)
                .toList();
    }

    private static Stream<? extends Element> componentsOf(Element declaration) {
        return declaration instanceof TypeElement type ? type.getRecordComponents().stream() : Stream.empty();
    }

    private static boolean isDocumented(Api api, Element declaration) {
        Element owner = declaration.getEnclosingElement();
        if (declaration.getKind() == ElementKind.RECORD_COMPONENT) {
            return Pattern.compile("@param " + declaration.getSimpleName() + "\\s+[^\\s@]")
                    .matcher(commentOf(api, owner))
                    .find();
        }
        return !commentOf(api, declaration).isBlank()
                || switch (declaration.getKind()) {
                    case METHOD -> overridesIn(api, (ExecutableElement) declaration, (TypeElement) owner);
                    case CONSTRUCTOR ->
                        owner.getKind() == ElementKind.RECORD
                                && api.elements.getOrigin(declaration) == Elements.Origin.MANDATED;
                    default -> false;
                };
    }

    /** Such a method inherits its comment, and the method that it overrides is checked in its own right. */
    private static boolean overridesIn(Api api, ExecutableElement method, TypeElement type) {
        var owner = (TypeElement) method.getEnclosingElement();
        return ElementFilter.methodsIn(type.getEnclosedElements()).stream()
                        .anyMatch(other -> api.elements.overrides(method, other, owner))
                || api.types.directSupertypes(type.asType()).stream()
                        .anyMatch(supertype -> overridesIn(api, method, (TypeElement) api.types.asElement(supertype)));
    }

    private static String commentOf(Api api, Element declaration) {
        String comment = api.elements.getDocComment(declaration);
        return comment == null ? "" : comment;
    }

    private static String nameOf(Element declaration) {
        return declaration.getEnclosingElement() instanceof TypeElement owner && !(declaration instanceof TypeElement)
                ? owner + "#" + declaration
                : declaration.toString();
    }
}
