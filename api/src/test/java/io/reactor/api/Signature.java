package io.reactor.api;

import static java.util.stream.Collectors.joining;

import java.lang.annotation.Documented;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import javax.lang.model.AnnotatedConstruct;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;

/** One declaration as a line of text, and the types that this line names. */
final class Signature {
    private static final Set<Modifier> UNSHOWN = Set.of(
            Modifier.PUBLIC,
            Modifier.SYNCHRONIZED,
            Modifier.VOLATILE,
            Modifier.TRANSIENT,
            Modifier.NATIVE,
            Modifier.STRICTFP);
    private static final Set<String> IMPLIED_SUPERTYPES = Set.of("Object", "Enum", "Record");

    final Set<TypeElement> namedTypes = new LinkedHashSet<>();
    final String text;

    private final Api api;

    Signature(Api api, Element declaration) {
        this.api = api;
        text = annotations(declaration)
                + modifiers(declaration)
                + switch (declaration) {
                    case TypeElement type -> heading(type);
                    case ExecutableElement method -> method(method);
                    case VariableElement field -> field(field);
                    default -> "module " + declaration;
                };
    }

    private String heading(TypeElement type) {
        var components = list("(", type.getRecordComponents(), this::variable, ")");
        boolean isInterface = type.getKind().isInterface();
        return type.getKind().name().toLowerCase(Locale.ROOT) + " " + name(type)
                + list("<", type.getTypeParameters(), this::typeParameter, ">") + components
                + list(" extends ", explicit(List.of(type.getSuperclass())), this::type, "")
                + list(isInterface ? " extends " : " implements ", type.getInterfaces(), this::type, "");
    }

    private String method(ExecutableElement method) {
        String parameters = list("", method.getParameters(), this::variable, "");
        String name = method.getKind() == ElementKind.CONSTRUCTOR
                ? method.getEnclosingElement().getSimpleName().toString()
                : type(method.getReturnType()) + " " + method.getSimpleName();
        return list("<", method.getTypeParameters(), this::typeParameter, "> ") + name
                + "(" + (method.isVarArgs() ? parameters.replaceFirst("\\[]( \\w+)$", "...$1") : parameters) + ")"
                + list(" throws ", method.getThrownTypes(), this::type, "");
    }

    private String field(VariableElement field) {
        if (field.getKind() == ElementKind.ENUM_CONSTANT) {
            return field.getSimpleName().toString();
        }
        Object constant = field.getConstantValue();
        return variable(field) + (constant == null ? "" : " = " + api.elements.getConstantExpression(constant));
    }

    private String variable(Element variable) {
        return type(variable.asType()) + " " + variable.getSimpleName();
    }

    private String typeParameter(TypeParameterElement parameter) {
        String bounds = parameter.getBounds().stream().map(this::type).collect(joining(" & "));
        return parameter.getSimpleName() + (bounds.equals("Object") ? "" : " extends " + bounds);
    }

    private String type(TypeMirror type) {
        String marks = annotations(type);
        return switch (type.getKind()) {
            case ARRAY -> type(((ArrayType) type).getComponentType()) + (marks.isEmpty() ? "" : " " + marks) + "[]";
            case DECLARED ->
                marks
                        + name((TypeElement) api.types.asElement(type))
                        + list("<", ((DeclaredType) type).getTypeArguments(), this::type, ">");
            case TYPEVAR -> marks + ((TypeVariable) type).asElement().getSimpleName();
            case WILDCARD -> marks + wildcard((WildcardType) type);
            default -> type.toString();
        };
    }

    private String wildcard(WildcardType type) {
        return "?" + (type.getExtendsBound() == null ? "" : " extends " + type(type.getExtendsBound()))
                + (type.getSuperBound() == null ? "" : " super " + type(type.getSuperBound()));
    }

    /** Only types from elsewhere keep their package, which tells their {@code Future} from ours. */
    private String name(TypeElement type) {
        namedTypes.add(type);
        String owner = api.elements.getPackageOf(type).toString();
        boolean isFamiliar = api.modules.contains(api.elements.getModuleOf(type))
                || owner.equals("java.lang")
                || type.getKind() == ElementKind.ANNOTATION_TYPE;
        return type.getQualifiedName().toString().substring(isFamiliar ? owner.length() + 1 : 0);
    }

    private String annotations(AnnotatedConstruct annotated) {
        return annotated.getAnnotationMirrors().stream()
                .map(mirror -> (TypeElement) mirror.getAnnotationType().asElement())
                .filter(type -> type.getAnnotation(Documented.class) != null)
                .map(type -> "@" + name(type) + " ")
                .collect(joining());
    }

    private static String modifiers(Element declaration) {
        var shown = new ArrayList<>(declaration.getModifiers());
        shown.removeAll(UNSHOWN);
        switch (declaration.getKind()) {
            case ENUM, RECORD, ENUM_CONSTANT -> shown.retainAll(Set.of(Modifier.PROTECTED));
            case INTERFACE -> shown.removeAll(Set.of(Modifier.ABSTRACT, Modifier.STATIC));
            case METHOD -> {
                if (declaration.getEnclosingElement().getKind().isInterface()) {
                    shown.remove(Modifier.ABSTRACT);
                }
            }
            default -> {}
        }
        return shown.stream().map(modifier -> modifier + " ").collect(joining());
    }

    private List<TypeMirror> explicit(List<TypeMirror> supertypes) {
        return supertypes.stream()
                .filter(type -> type.getKind() != TypeKind.NONE)
                .filter(type -> !IMPLIED_SUPERTYPES.contains(name((TypeElement) api.types.asElement(type))))
                .toList();
    }

    private static <T> String list(String before, List<? extends T> items, Function<T, String> show, String after) {
        return items.isEmpty() ? "" : items.stream().map(show).collect(joining(", ", before, after));
    }
}
